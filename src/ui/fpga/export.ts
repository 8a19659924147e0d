import type { FormatName } from "#engine/hardware/formats.ts";
import type { Exported } from "#engine/hardware/hardware.ts";
import { download } from "../document/downloads.ts";
import { attempt, notify } from "../notices.ts";
import { hardware } from "../worker-client.ts";

/** Downloads the text with its test bench and scripts. A kernel's own inputs go in only if the user then asks. */
export function exportHardware(name: string, format: FormatName, exported: Exported): Promise<void> {
  return attempt(async () => {
    const zipped = await (await hardware()).zip(format, exported);
    const perform = (): void => void exportHardware(name, format, { ...exported, withData: true });
    const action =
      exported.host === undefined && !exported.withData ? { label: "Export with data", perform } : undefined;
    if ("refusal" in zipped) {
      const isForData = zipped.refusal.includes("--with-data");
      const message = zipped.refusal.replace(" (--with-data)", "");
      notify({ topic: "export", tone: "error", message, action: isForData ? action : undefined });
      return;
    }
    download(`${name}.${format}.zip`, zipped);
    if (action)
      notify({ topic: "export", tone: "info", message: "Exported without the data of its call.", action });
  });
}
