import { create } from "zustand";
import { NO_RUN, type RunState } from "./run-state.ts";

export const useRun = create<RunState>(() => NO_RUN);
