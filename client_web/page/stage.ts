import type { Grid } from "./core";
import { byId, part } from "./dom";
import { context, GlyphAtlas } from "./glyph_atlas";
import { GridPainter } from "./grid_painter";
import {
  clear,
  cssColor,
  firstInkedGlyph,
  glyphMask,
  type Picture,
  type Rectangle,
  spriteWords,
  wideFlag,
} from "./picture";
import type { Pair } from "./state";

/** A little more than display::Screen::min_size. */
const leastColumns = 46;
const leastRows = 20;

/** The width of a cell in CSS pixels: that of ordinary text, and more in a large window. */
function cellFor(width: number, height: number): number {
  const comfortable = Math.max(9, Math.min(width / 150, height / 84));
  return Math.min(comfortable, width / leastColumns, height / (2 * leastRows));
}

/**
 * The two canvases of a match: the map, and over it the rest of the screen. Each of their pixels is
 * one of the device's, so nothing is ever scaled.
 */
export class Stage {
  readonly element = part("stage");
  private readonly field = part("field");
  private readonly map = context(byId("map", HTMLCanvasElement));
  private readonly screen = new GridPainter(byId("screen", HTMLCanvasElement));
  private readonly ground = new GridPainter(document.createElement("canvas"));
  private readonly atlases = new Map<string, GlyphAtlas>();
  private textOf = (_glyph: number) => "";
  private size = { width: 0, height: 0 };
  private placedAs = "";

  constructor() {
    new ResizeObserver(() => {
      this.size = this.element.getBoundingClientRect();
    }).observe(this.element);
    // A browser may drop what canvases hold, as phones do in the background. New atlases have all
    // painted again.
    const repaint = () => this.atlases.clear();
    document.addEventListener("visibilitychange", repaint);
    this.screen.canvas.addEventListener("contextrestored", repaint);
  }

  /** Starts afresh, with the glyphs of another session. */
  reset(textOf: (glyph: number) => string): void {
    this.textOf = textOf;
    this.atlases.clear();
    this.screen.canvas.width = this.map.canvas.width = 0;
  }

  /** The density is read each time, since moving to another display need not change the size. */
  grid(): Grid {
    const { width, height } = this.size;
    const cell = Math.max(Math.floor(cellFor(width, height) * devicePixelRatio), 2);
    return {
      columns: Math.floor((width * devicePixelRatio) / cell),
      rows: Math.floor((height * devicePixelRatio) / (2 * cell)),
      cell,
    };
  }

  /** Where a pointer is, in cells. */
  placeOf({ clientX, clientY }: MouseEvent): Pair {
    const { left, top } = this.screen.canvas.getBoundingClientRect();
    const cell = this.grid().cell / devicePixelRatio;
    return [(clientX - left) / cell, (clientY - top) / (2 * cell)];
  }

  draw(picture: Picture, grid: Grid): void {
    this.place(picture.field, grid);
    this.screen.paint(picture.screen, this.atlas("screen", grid.cell));
    const plain = this.atlas("ground", picture.mapCell);
    const outlined = this.atlas("sprites", picture.mapCell);
    this.ground.paint(picture.ground, plain);
    const { map } = this;
    const { sprites, mapCell } = picture;
    if (this.ground.canvas.width === 0 || this.ground.canvas.height === 0) return;
    map.drawImage(this.ground.canvas, -picture.scrollX, -picture.scrollY);
    for (let at = 0; at < sprites.length; at += spriteWords) {
      const [x = 0, y = 0, word = 0, ink = 0, paper = 0] = sprites.subarray(at, at + spriteWords);
      if (paper !== clear) {
        map.fillStyle = cssColor(paper);
        map.fillRect(x, y, word & wideFlag ? 2 * mapCell : mapCell, 2 * mapCell);
      }
      if ((word & glyphMask) >= firstInkedGlyph) {
        (paper === clear ? outlined : plain).draw(map, word, ink, x, y);
      }
    }
  }

  private atlas(use: "screen" | "ground" | "sprites", cell: number): GlyphAtlas {
    let atlas = this.atlases.get(use);
    if (atlas?.cell !== cell) {
      atlas = new GlyphAtlas(cell, this.textOf, use === "sprites");
      this.atlases.set(use, atlas);
    }
    return atlas;
  }

  /** Lays the canvases, and the HTML that lies over the map, on whole pixels of the device. */
  private place(field: Rectangle, { columns, rows, cell }: Grid): void {
    const density = devicePixelRatio;
    const left = Math.floor((this.size.width * density - columns * cell) / 2);
    const top = Math.floor((this.size.height * density - rows * 2 * cell) / 2);
    const layout = JSON.stringify([field, columns, rows, cell, left, top, density]);
    if (layout === this.placedAs && this.map.canvas.width > 0) return;
    this.placedAs = layout;
    const lay = ({ style }: HTMLElement, { x, y, width, height }: Rectangle) => {
      style.left = `${(left + x * cell) / density}px`;
      style.top = `${(top + y * 2 * cell) / density}px`;
      style.width = `${(width * cell) / density}px`;
      style.height = `${(height * 2 * cell) / density}px`;
    };
    lay(this.screen.canvas, { x: 0, y: 0, width: columns, height: rows });
    lay(this.map.canvas, field);
    lay(this.field, field);
    this.map.canvas.width = field.width * cell;
    this.map.canvas.height = field.height * 2 * cell;
  }
}
