import { readFileSync } from "node:fs";
import { color, lab, rgb } from "d3";
import { describe, expect, test } from "vitest";
import { LIGHT_THEME } from "./palette.ts";

const css = readFileSync(new URL("../ui/theme.css", import.meta.url), "utf8");

function themed(name, theme) {
  return css.match(`--${name}: light-dark\\((?<light>#\\w+), (?<dark>#\\w+)\\)`).groups[theme];
}

/** Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB. */
const VISIONS = {
  typical: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  protanopia: [0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998],
  deuteranopia: [0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.01182, 0.04294, 0.968881],
  tritanopia: [1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367, 0.3039],
};

function linear(hex) {
  const { r, g, b } = color(hex);
  return [r, g, b].map((byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
}

function seen(hex, matrix) {
  const channels = [0, 3, 6].map((row) =>
    linear(hex).reduce((sum, value, column) => sum + value * matrix[row + column], 0),
  );
  const encode = (value) =>
    value <= 0.0031308
      ? Math.max(0, 3294.6 * value)
      : 255 * (1.055 * Math.min(1, value) ** (1 / 2.4) - 0.055);
  return lab(rgb(...channels.map(encode)));
}

function luminance(hex) {
  const [r, g, b] = linear(hex);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
}

test("exports have the colours of the light theme", () => {
  const colours = Object.entries(LIGHT_THEME).filter(([name]) => !name.startsWith("font"));
  expect(colours).toEqual(colours.map(([name]) => [name, themed(name, "light")]));
});

describe.each(["light", "dark"])("the hosts' colours in the %s theme", (theme) => {
  const hosts = Array.from({ length: 8 }, (_, host) => themed(`host-${host}`, theme));

  test.each(Object.keys(VISIONS))("stay apart with %s", (vision) => {
    const colours = hosts.map((hex) => seen(hex, VISIONS[vision]));
    const gaps = colours.flatMap((x, index) =>
      colours.slice(0, index).map((y) => Math.hypot(x.l - y.l, x.a - y.a, x.b - y.b)),
    );
    expect(Math.min(...gaps)).toBeGreaterThan(12);
  });

  test.each(["surface", "surface-sunken", "surface-raised"])("can be read as text on %s", (surface) => {
    const ratios = hosts.map((hex) => luminance(hex) / luminance(themed(surface, theme)));
    expect(Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)))).toBeGreaterThanOrEqual(4.5);
  });
});
