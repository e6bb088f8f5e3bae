import { formatNumber } from "../table.js";
import { html, type Markup } from "./markup.js";

export interface Axis {
  readonly min: number;
  readonly max: number;
  readonly title: string;
  /** Only whole numbers get a tick. */
  readonly isDiscrete?: boolean;
}

const MARGIN = { left: 62, right: 14, top: 10, bottom: 32 };
const WIDTH = 640;

/** Linear axes with round ticks, around marks that the caller places with `x` and `y`. */
export class Chart {
  private readonly across: Axis;
  private readonly up: Axis;

  constructor(
    across: Axis,
    up: Axis,
    private readonly height: number,
  ) {
    this.across = widened(across);
    this.up = widened(up);
  }

  x(value: number): number {
    return MARGIN.left + fraction(this.across, value) * (WIDTH - MARGIN.left - MARGIN.right);
  }

  y(value: number): number {
    return this.height - MARGIN.bottom - fraction(this.up, value) * (this.height - MARGIN.top - MARGIN.bottom);
  }

  /** A path that holds each value until the next point. */
  stairs(points: readonly (readonly [number, number])[]): Markup {
    const moves = points.map(
      ([x, y], index) => html`${index === 0 ? "M" : "H"}${this.x(x)} ${index > 0 && "V"}${this.y(y)}`,
    );
    return html`<path class="line" d="${moves}H${this.x(this.across.max)}"/>`;
  }

  render(marks: readonly Markup[]): Markup {
    const { across, up, height } = this;
    const grid = ticks(up, height / 30).map(
      (value) => html`<path class="grid" d="M${MARGIN.left} ${this.y(value)}H${WIDTH - MARGIN.right}"/>
<text x="${MARGIN.left - 6}" y="${this.y(value) + 3}" text-anchor="end">${formatNumber(value)}</text>`,
    );
    const scale = ticks(across, 8).map(
      (value) => html`<text x="${this.x(value)}" y="${height - 18}" text-anchor="middle">${formatNumber(value)}</text>`,
    );
    return html`<svg class="chart" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${up.title} by ${across.title}">
${grid}${scale}<text x="${(WIDTH + MARGIN.left) / 2}" y="${height - 3}" text-anchor="middle">${across.title}</text>
<text transform="translate(10 ${this.y((up.min + up.max) / 2)}) rotate(-90)" text-anchor="middle">${up.title}</text>
${marks}</svg>`;
  }
}

function widened(axis: Axis): Axis {
  return axis.max > axis.min ? axis : { ...axis, max: axis.min + 1 };
}

function fraction({ min, max }: Axis, value: number): number {
  return (value - min) / (max - min);
}

function ticks({ min, max, isDiscrete }: Axis, most: number): number[] {
  const rough = Math.max((max - min) / most, isDiscrete ? 1 : 0);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  const first = Math.ceil(min / step);
  return Array.from({ length: Math.floor(max / step) - first + 1 }, (_, index) => (first + index) * step);
}
