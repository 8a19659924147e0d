import type { EditorFeature } from "../editor/feature.ts";
import { linkSelection } from "../editor/link-selection.ts";
import { underlineProblems } from "../editor/underline-problems.ts";
import { annotate } from "./editor/annotate.ts";
import { assist } from "./editor/assist.ts";
import { breakpoints } from "./editor/breakpoints.ts";
import "./editor/kernel-shapes.ts";

/** What each code cell's editor shows of a run. This loads with Monaco, after the first graph. */
export const EDITOR_FEATURES: readonly EditorFeature[] = [
  underlineProblems,
  linkSelection,
  annotate,
  breakpoints,
  assist,
];
