import type { ReactNode } from "react";
import type { HostSheet } from "#engine/hardware/host-sheet.ts";
import { LineNumber } from "../insight/parts.tsx";
import { selectSource } from "../inspector/view-store.ts";
import { formatShare, formatWhole } from "./figures.ts";
import { useFpga } from "./fpga-store.ts";

function AreaCells({ area: { lut, dsp, bram18k } }: Pick<HostSheet, "area">): ReactNode {
  return (
    <>
      <td>{formatWhole(lut)}</td>
      <td className="fpga-wide">{dsp ? formatWhole(dsp) : ""}</td>
      <td className="fpga-wide">{bram18k ? formatWhole(bram18k) : ""}</td>
    </>
  );
}

/** The engines, the busiest first. The solid part of a bar is the selection's, if there is one. */
export function EngineTable({ sheet }: { readonly sheet: HostSheet }): ReactNode {
  const { engines, buffers, cycles: total, selected } = sheet;
  const most = Math.max(...engines.map(({ cycles }) => cycles));
  return (
    <div className="fpga-body">
      <table className="fpga-table" aria-label="Engines">
        <thead>
          <tr>
            <th scope="col">Engine</th>
            <th scope="col" className="fpga-wide">
              Lanes
            </th>
            <th scope="col">LUT</th>
            <th scope="col" className="fpga-wide">
              DSP
            </th>
            <th scope="col" className="fpga-wide">
              BRAM
            </th>
            <th scope="col">Cycles</th>
          </tr>
        </thead>
        {engines.map(({ name, title, kind, serves, lanes, area, ops, cycles, selectedCycles }) => (
          <tbody key={name} data-kind={kind}>
            <tr>
              <th scope="row">
                <button
                  type="button"
                  className="plain-button fpga-label"
                  title={`Runs ${formatWhole(ops)} host ops: ${serves.join(", ")}`}
                  onClick={() => useFpga.setState({ engine: name, hostSection: "schedule" })}
                >
                  <i className="swatch" />
                  <span className="fpga-name">{title}</span>
                  <small className="clipped fpga-wide">{serves.join(", ")}</small>
                </button>
              </th>
              <td className="fpga-wide">{lanes}</td>
              <AreaCells area={area} />
              <td title={`${formatShare(cycles / total)} of this host's cycles`}>
                <span className="fpga-amount">
                  <span aria-hidden>
                    {selectedCycles > 0 && <i style={{ width: `${(100 * selectedCycles) / most}%` }} />}
                    <i
                      data-faint={selected !== undefined}
                      style={{ width: `${(100 * (cycles - selectedCycles)) / most}%` }}
                    />
                  </span>
                  {formatWhole(cycles)}
                </span>
              </td>
            </tr>
          </tbody>
        ))}
        <tbody data-kind="buffers">
          <tr>
            <th scope="row">
              <span className="fpga-label" title={buffers.detail}>
                <i className="swatch" />
                <span className="fpga-name">Buffers</span>
                <small className="clipped">{buffers.detail}</small>
              </span>
            </th>
            <td className="fpga-wide" />
            <AreaCells area={buffers.area} />
            <td />
          </tr>
        </tbody>
      </table>
    </div>
  );
}

/** The host's cycles by the line of source that they serve, coloured by engine. */
export function LineTable({ sheet: { lines } }: { readonly sheet: HostSheet }): ReactNode {
  return (
    <div className="fpga-body">
      <table className="fpga-table" aria-label="Cycles by line">
        <thead>
          <tr>
            <th scope="col">Line</th>
            <th scope="col" className="fpga-wide">
              Host ops
            </th>
            <th scope="col">Cycles</th>
            <th scope="col" className="fpga-wide">
              Time
            </th>
          </tr>
        </thead>
        {lines.map(({ line, ops, cycles, time, byKind, isSelected }) => (
          <tbody key={`${line.source} ${line.start}`} aria-current={isSelected}>
            <tr>
              <th scope="row">
                <button
                  type="button"
                  className="plain-button fpga-label"
                  onClick={() => selectSource({ source: line.source, start: line.start, end: line.end })}
                >
                  <LineNumber line={line} />
                  <code className="clipped">{line.text}</code>
                </button>
              </th>
              <td className="fpga-wide">{formatWhole(ops)}</td>
              <td>
                <span className="fpga-amount">
                  <span aria-hidden>
                    {Object.entries(byKind)
                      .sort()
                      .map(([kind, spent]) => (
                        <i
                          key={kind}
                          data-kind={kind}
                          style={{ width: `${(100 * spent) / lines[0].cycles}%` }}
                        />
                      ))}
                  </span>
                  {formatWhole(cycles)}
                </span>
              </td>
              <td className="fpga-wide">{time}</td>
            </tr>
          </tbody>
        ))}
      </table>
    </div>
  );
}
