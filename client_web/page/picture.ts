// A frame, in the words that glue/picture.hpp describes.

export const cellWords = 3;
export const spriteWords = 2 + cellWords;
export const boldFlag = 1 << 28;
export const wideFlag = 1 << 29;
export const glyphMask = boldFlag - 1;
/** The glyphs below this are a space, and the right half of a wide one. */
export const firstInkedGlyph = 2;
/** A paper that lets what lies under it show. */
export const clear = 0x1000000;

export interface Cells {
  columns: number;
  rows: number;
  words: Int32Array;
}

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Picture {
  screen: Cells;
  /** Where the map shows, in cells of the screen. */
  field: Rectangle;
  mapCell: number;
  ground: Cells;
  scrollX: number;
  scrollY: number;
  sprites: Int32Array;
}

export function readPicture(words: Int32Array): Picture {
  let position = 0;
  const take = (count: number) => {
    position += count;
    return words.subarray(position - count, position);
  };
  const next = () => words[position++] ?? 0;
  const screen = { columns: next(), rows: next() };
  const field = { x: next(), y: next(), width: next(), height: next() };
  const mapCell = next();
  const ground = { columns: next(), rows: next() };
  const [scrollX, scrollY, sprites] = [next(), next(), next()];
  return {
    screen: { ...screen, words: take(screen.columns * screen.rows * cellWords) },
    field,
    mapCell,
    ground: { ...ground, words: take(ground.columns * ground.rows * cellWords) },
    scrollX,
    scrollY,
    sprites: take(sprites * spriteWords),
  };
}

export function cssColor(color: number): string {
  return `#${color.toString(16).padStart(6, "0")}`;
}
