import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface Props extends ComponentProps<"button"> {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly small?: boolean;
}

export function IconButton({ icon: Icon, label, small, className = "", ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      className={`button icon ${small ? "small" : ""} ${className}`}
      aria-label={label}
      title={label}
      {...rest}
    >
      <Icon />
    </button>
  );
}
