import { Tags } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../shell/IconButton.tsx";
import { setHints, useHints } from "./editor/hints-store.ts";

export function HintsToggle(): ReactNode {
  const { isOn, isOffered } = useHints();
  if (!isOffered) return null;
  return (
    <IconButton
      icon={Tags}
      label="Show types and placements inline"
      aria-pressed={isOn}
      onClick={() => setHints(!isOn)}
    />
  );
}
