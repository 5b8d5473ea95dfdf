/** A picture that is written pixel by pixel. A canvas takes many times longer over thousands of small shapes. */
export class Dots {
  #image = new ImageData(1, 1);
  #pixels = new Uint32Array(this.#image.data.buffer);
  #width = 1;
  #height = 1;
  readonly #packed = new Map<string, number>();

  clear(width: number, height: number, colour: string): void {
    if (width !== this.#width || height !== this.#height) {
      this.#image = new ImageData(width, height);
      this.#pixels = new Uint32Array(this.#image.data.buffer);
      [this.#width, this.#height] = [width, height];
    }
    if (this.#packed.size > 1000) this.#packed.clear();
    this.#pixels.fill(this.#pack(colour));
  }

  /** A square round a point, in the canvas's own pixels. The colour is `#rrggbb`. */
  add(x: number, y: number, size: number, colour: string): void {
    const left = Math.round(x - size / 2);
    const top = Math.round(y - size / 2);
    const right = Math.min(this.#width, left + size);
    const bottom = Math.min(this.#height, top + size);
    const packed = this.#pack(colour);
    const pixels = this.#pixels;
    for (let row = Math.max(0, top); row < bottom; row += 1)
      for (let column = Math.max(0, left); column < right; column += 1)
        pixels[row * this.#width + column] = packed;
  }

  /** Replaces all that is on the canvas. */
  copyTo(context: CanvasRenderingContext2D): void {
    context.putImageData(this.#image, 0, 0);
  }

  #pack(colour: string): number {
    let packed = this.#packed.get(colour);
    if (packed === undefined) {
      const channels = [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16));
      packed = new Int32Array(Uint8Array.of(...channels, 255).buffer)[0] ?? 0;
      this.#packed.set(colour, packed);
    }
    return packed;
  }
}
