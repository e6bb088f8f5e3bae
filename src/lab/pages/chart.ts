import { html, type Markup } from "./markup.js";

export interface Axis {
  readonly min: number;
  readonly max: number;
  readonly title: string;
  /** Only whole numbers get a tick. */
  readonly isDiscrete?: boolean;
}

const MARGIN = { right: 14, top: 10, bottom: 37 };
const WIDTHS = { narrow: 340, medium: 500, wide: 720 };
/** The room for a digit of a tick's label, between two labels, and for the title beside them. */
const [DIGIT_WIDTH, LABEL_GAP, TITLE_WIDTH] = [6.5, 24, 26];
const ROW_HEIGHT = 30;

/** Draws a chart at several widths, since scaling one would scale its text. The style shows the one that fits. */
export function responsive(draw: (width: number) => Markup): Markup {
  const charts = Object.entries(WIDTHS).map(([name, width]) => html`<div class="${name}">${draw(width)}</div>`);
  return html`<div class="charts">${charts}</div>`;
}

/** Linear axes with round ticks, around marks that the caller places with `x` and `y`. */
export class Chart {
  private readonly across: Axis;
  private readonly up: Axis;
  private readonly left: number;

  constructor(
    across: Axis,
    up: Axis,
    private readonly height: number,
    private readonly width: number = WIDTHS.wide,
  ) {
    this.across = widened(across);
    this.up = widened(up);
    this.left = TITLE_WIDTH + labelWidth(this.up, height / ROW_HEIGHT);
  }

  x(value: number): number {
    return this.left + fraction(this.across, value) * (this.width - this.left - MARGIN.right);
  }

  y(value: number): number {
    return this.height - MARGIN.bottom - fraction(this.up, value) * (this.height - MARGIN.top - MARGIN.bottom);
  }

  /** A path that holds each value until the next point. */
  stairs(points: readonly (readonly [number, number])[], style = ""): Markup {
    const moves = points.map(
      ([x, y], index) => html`${index === 0 ? "M" : "H"}${this.x(x)} ${index > 0 && "V"}${this.y(y)}`,
    );
    return html`<path class="line ${style}" d="${moves}H${this.x(this.across.max)}"/>`;
  }

  render(marks: readonly Markup[]): Markup {
    const { across, up, height, width } = this;
    const grid = ticks(up, height / ROW_HEIGHT).map(
      ({ value, label }) => html`<path class="grid" d="M${this.left} ${this.y(value)}H${width - MARGIN.right}"/>
<text class="tick up" x="${this.left - 6}" y="${this.y(value) + 3}" text-anchor="end">${label}</text>`,
    );
    const scale = ticks(across, Math.min(8, (width - this.left) / (labelWidth(across, 8) + LABEL_GAP))).map(
      ({ value, label }) =>
        html`<text class="tick across" x="${this.x(value)}" y="${height - 18}" text-anchor="middle">${label}</text>`,
    );
    return html`<svg class="chart" viewBox="0 0 ${width} ${height}" role="img" aria-label="${up.title} by ${across.title}">
${grid}${scale}<text x="${(width + this.left) / 2}" y="${height - 3}" text-anchor="middle">${across.title}</text>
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

function labelWidth(axis: Axis, most: number): number {
  return DIGIT_WIDTH * Math.max(3, ...ticks(axis, most).map(({ label }) => label.length));
}

/** Labels have as many decimals as the step between ticks, so that no two read the same. */
function ticks({ min, max, isDiscrete }: Axis, most: number): { value: number; label: string }[] {
  const rough = Math.max((max - min) / most, isDiscrete ? 1 : 0);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  const first = Math.ceil(min / step);
  const decimals = Math.min(20, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)));
  const format = new Intl.NumberFormat("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return Array.from({ length: Math.floor(max / step) - first + 1 }, (_, index) => {
    const value = (first + index) * step;
    return { value, label: format.format(value) };
  });
}
