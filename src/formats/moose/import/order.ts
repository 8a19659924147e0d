// Moose's parser takes ops in any order. This puts producers first, and joins each Receive to its Send.
import { isPausePoint } from "#ir/graph.ts";
import type { Task } from "#ir/task.ts";
import { excerpt, refuse, type Statement } from "../statement.ts";
import { Attributes } from "./attributes.ts";

/** With the statements that it reads. A Receive reads its Send. */
export type Linked = ReadonlyMap<Statement, readonly Statement[]>;

function channelOf(statement: Statement): string {
  const attributes = new Attributes(statement);
  const [own] = statement.placement.roles;
  const ends =
    statement.operator === "Send" ? [own, attributes.text("receiver")] : [attributes.text("sender"), own];
  return JSON.stringify([attributes.key("rendezvous_key"), ...ends]);
}

function register(table: Map<string, Statement>, key: string, statement: Statement, message: string): void {
  const other = table.get(key);
  if (other)
    refuse(statement.at, "moose-name", message, { notes: [{ message: "The other is here.", at: other.at }] });
  table.set(key, statement);
}

/** In the order of the file, wherever that already has producers first. */
export function* link(statements: readonly Statement[]): Task<Linked> {
  const [named, sends, receives] = [0, 1, 2].map(() => new Map<string, Statement>());
  for (const [position, statement] of statements.entries()) {
    if (isPausePoint(position)) yield;
    const { name, operator } = statement;
    register(named, name, statement, `Two ops are named ${name}.`);
    if (operator === "Send" || operator === "Receive") {
      const clash = `Two ${operator} ops have the same rendezvous key and hosts.`;
      register(operator === "Send" ? sends : receives, channelOf(statement), statement, clash);
    }
  }
  for (const [channel, { at }] of sends) {
    if (!receives.has(channel))
      refuse(at, "moose-name", "No Receive has this Send's rendezvous key and hosts.");
  }

  const producersOf = (statement: Statement): Statement[] => {
    const { at, operator, operands } = statement;
    if (operator !== "Receive")
      return operands.map(
        (name) => named.get(name) ?? refuse(at, "moose-name", `No op is named ${excerpt(name)}.`),
      );
    return [
      sends.get(channelOf(statement)) ??
        refuse(
          at,
          "moose-name",
          "No Send has this Receive's rendezvous key and hosts, so it would wait for ever.",
        ),
    ];
  };

  const linked = new Map<Statement, Statement[]>();
  const begun = new Map<Statement, Statement[]>();
  const pending = statements.toReversed();
  for (let steps = 0; pending.length > 0; steps++) {
    if (isPausePoint(steps)) yield;
    const statement = pending[pending.length - 1];
    const known = begun.get(statement);
    if (known) {
      linked.set(statement, known);
      pending.pop();
      continue;
    }
    const producers = producersOf(statement);
    begun.set(statement, producers);
    for (const producer of producers.toReversed()) {
      if (linked.has(producer)) continue;
      if (begun.has(producer))
        refuse(statement.at, "moose-cycle", `${statement.name} depends on its own result.`);
      pending.push(producer);
    }
  }
  return linked;
}
