import { context, type GlyphAtlas } from "./glyph_atlas";
import {
  type Cells,
  cellWords,
  clear,
  cssColor,
  firstInkedGlyph,
  glyphMask,
  wideFlag,
} from "./picture";

/** Keeps a grid of cells on a canvas, and paints only those that have changed. */
export class GridPainter {
  private readonly pen: CanvasRenderingContext2D;
  private painted = new Int32Array();
  private atlas: GlyphAtlas | undefined;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.pen = context(canvas);
  }

  paint({ columns, rows, words }: Cells, atlas: GlyphAtlas): void {
    const { canvas, pen } = this;
    const { cell } = atlas;
    const [width, height] = [columns * cell, rows * 2 * cell];
    if (atlas !== this.atlas || canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      this.atlas = atlas;
      this.painted = new Int32Array(words.length).fill(-1);
    }
    const { painted } = this;
    let filledWith = -1;
    for (let index = 0, at = 0; at < words.length; index++, at += cellWords) {
      const word = words[at] ?? 0;
      const ink = words[at + 1] ?? 0;
      const paper = words[at + 2] ?? 0;
      const isSame = word === painted[at] && ink === painted[at + 1] && paper === painted[at + 2];
      // The right half of a wide glyph is painted with its left.
      if (isSame || (word & glyphMask) === 0) continue;
      const x = (index % columns) * cell;
      const y = Math.floor(index / columns) * 2 * cell;
      const span = word & wideFlag ? 2 * cell : cell;
      if (paper === clear) {
        pen.clearRect(x, y, span, 2 * cell);
      } else {
        if (paper !== filledWith) pen.fillStyle = cssColor(paper);
        filledWith = paper;
        pen.fillRect(x, y, span, 2 * cell);
      }
      if ((word & glyphMask) >= firstInkedGlyph) atlas.draw(pen, word, ink, x, y);
    }
    painted.set(words);
  }
}
