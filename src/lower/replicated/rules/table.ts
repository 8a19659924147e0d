import type { Op } from "#ir/op.ts";
import { CHOICE_RULES } from "./choices.ts";
import { FUNCTION_RULES } from "./functions.ts";
import { LINEAR_RULES } from "./linear.ts";
import { PRODUCT_RULES } from "./products.ts";
import type { Rule } from "./rule.ts";
import { WORD_RULES } from "./words.ts";

export const SECRET_RULES: ReadonlyMap<Op, Rule> = new Map([
  ...LINEAR_RULES,
  ...PRODUCT_RULES,
  ...CHOICE_RULES,
  ...FUNCTION_RULES,
  ...WORD_RULES,
]);
