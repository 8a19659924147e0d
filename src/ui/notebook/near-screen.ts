import { type RefObject, useEffect, useState } from "react";

/** Whether an element is within half a screen of the visible part of the notebook. */
export function useNearScreen(target: RefObject<Element | null>): boolean {
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    const element = target.current as Element;
    const observer = new IntersectionObserver(
      (entries) => setNear(entries[entries.length - 1].isIntersecting),
      {
        root: element.closest(".cells"),
        rootMargin: "50% 0px",
      },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [target]);
  return isNear;
}
