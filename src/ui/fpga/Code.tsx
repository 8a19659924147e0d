import "./code.css";
import "../insight/text/text.css";
import { max } from "d3";
import { Download } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { FormatName } from "#engine/hardware/formats.ts";
import type { Exported } from "#engine/hardware/hardware.ts";
import type { KernelSummary } from "#engine/results.ts";
import { Switch, Waiting } from "../insight/parts.tsx";
import { VirtualList } from "../insight/VirtualList.tsx";
import { useAnswer } from "../inspector/ask.ts";
import type { KernelProps } from "../inspector/tabs.ts";
import { hardware } from "../worker-client.ts";
import { exportHardware } from "./export.ts";
import { useFpga, useSettings } from "./fpga-store.ts";
import { Refused, useChoices } from "./parts.tsx";
import { lineNumberOf, pick, useIsSelected } from "./source.ts";

const ROW_HEIGHT = 20;
/** Comments, directives, keywords and numbers, in C++, Verilog and MLIR alike. */
const TOKENS =
  /(\/\/.*)|(^\s*#(?:pragma|include).*)|\b((?:for|while|if|else|return|break|const|static|void|template|typename|module|endmodule|input|output|wire|reg|assign|always|begin|end|case|endcase|localparam|posedge)\b|(?:func|scf|arith|memref|math|linalg)\.\w+)|(?<![\w%.])(\d[\w.']*)/g;
const TOKEN_KINDS = ["comment", "directive", "keyword", "number"];

function coloured(text: string): ReactNode[] {
  const pieces: ReactNode[] = [];
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    const kind = TOKEN_KINDS[match.slice(1).findIndex(Boolean)];
    pieces.push(
      text.slice(end, match.index),
      <span key={match.index} data-token={kind}>
        {match[0]}
      </span>,
    );
    end = match.index + match[0].length;
  }
  return [...pieces, text.slice(end)];
}

interface Props {
  /** For the files that are downloaded. */
  readonly name: string;
  readonly exported: Omit<Exported, "settings">;
  readonly kernel?: KernelSummary;
}

/** A kernel or an engine in each format that it can be exported to. Lines are linked to the source. */
export function Code({ name, exported: { id, host, engine }, kernel }: Props): ReactNode {
  const settings = useSettings();
  const choices = useChoices(id);
  const formats = (host === undefined ? choices?.kernelFormats : choices?.hostFormats) ?? [];
  const format = useFpga(
    (fpga): FormatName => (formats.some(([each]) => each === fpga.format) ? fpga.format : "hls"),
  );
  const answer = useAnswer(
    id,
    async () => ({
      kernel,
      format,
      lines: await (await hardware()).code(format, { id, host, engine, settings }),
    }),
    [format, host, engine, settings],
  );
  const isSelected = useIsSelected(answer?.kernel);
  const lines = answer?.lines;
  const columns = lines && !("refusal" in lines) ? max(lines, ({ text }) => text.length) : 0;
  return (
    <div className="pass-text fpga-code" style={{ "--columns": columns } as CSSProperties}>
      <div className="graph-toolbar">
        <Switch
          label="Format"
          options={formats}
          value={format}
          onChange={(format) => useFpga.setState({ format })}
        />
        <div className="insight-end">
          <button
            type="button"
            className="button small"
            onClick={() => exportHardware(name, format, { id, host, settings })}
          >
            <Download aria-hidden /> Download
          </button>
        </div>
      </div>
      {!answer || !lines ? (
        <Waiting />
      ) : "refusal" in lines ? (
        <Refused {...lines} />
      ) : (
        <VirtualList
          key={`${answer.format} ${engine}`}
          evaluation={id}
          label="Code"
          className="fpga-listing"
          count={lines.length}
          rowHeight={ROW_HEIGHT}
          ask={async ({ from, to }) =>
            lines.slice(from, to).map((line, offset) => ({ ...line, index: from + offset }))
          }
          inputs={[lines]}
          target={
            lines.some(({ at, key }) => isSelected(at, key))
              ? lines.findIndex(({ at, key }) => isSelected(at, key))
              : undefined
          }
          render={({ text, at, key }) => ({
            "aria-selected": isSelected(at, key),
            "aria-label": text.trim() || "blank",
            children: (
              <>
                <span className="line-number">{lineNumberOf(answer.kernel, at)}</span>
                <code>{coloured(text)}</code>
              </>
            ),
          })}
          onPick={({ at, key }) => pick(at, key)}
        />
      )}
    </div>
  );
}

export default function KernelText({ kernel }: KernelProps): ReactNode {
  return <Code name={kernel.name} exported={{ id: kernel.id }} kernel={kernel} />;
}
