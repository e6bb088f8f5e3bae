/** A set of enumerants. The ones below 31, which are asked about for nearly every instruction, are bits of a word. */
export class SmallSet {
  private bits = 0;
  private others = new Set<number>();

  has(value: number): boolean {
    return value < 31 ? (this.bits & (1 << value)) !== 0 : this.others.has(value);
  }

  add(value: number): void {
    if (value < 31) this.bits |= 1 << value;
    else this.others.add(value);
  }

  copy(): SmallSet {
    const copy = new SmallSet();
    copy.bits = this.bits;
    copy.others = new Set(this.others);
    return copy;
  }
}
