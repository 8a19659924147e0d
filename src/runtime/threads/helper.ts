// What a helper thread runs. It imports next to nothing, so that it starts quickly.
import { instantiate } from "../wasm/imports.ts";
import { Board, type Entry } from "./board.ts";

/** The first message gives the memory, and each later one the next kernel. */
export type Message =
  | { readonly memory: WebAssembly.Memory; readonly board: SharedArrayBuffer }
  | { readonly module: WebAssembly.Module };

/** Gives the thread's handler of messages, which returns only when another is on its way. */
export function helper(): (message: Message) => void {
  const entries: Entry[] = [];
  let memory: WebAssembly.Memory;
  let board: Board;
  let read = 0;
  return (message) => {
    if ("module" in message) entries.push(instantiate(message.module, memory));
    else [memory, board] = [message.memory, new Board(message.board)];
    board.help(++read, entries);
  };
}
