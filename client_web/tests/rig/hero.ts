import type { Page } from "playwright-core";

/** Where the player's white tile is, in the device's pixels from the corner of the map's canvas. */
export async function heroPixels(page: Page): Promise<{ x: number; y: number; side: number }> {
  const found = await page.waitForFunction(() => {
    const canvas = document.querySelector<HTMLCanvasElement>("#map");
    if (!canvas?.width) return undefined;
    const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new Uint32Array(image?.data.buffer ?? new ArrayBuffer(0));
    const white = 0xffffffff;
    const first = pixels.findIndex((_, at) => pixels[at] === white && pixels[at + 8] === white);
    let side = 0;
    while (pixels[first + side] === white) side++;
    return side > 8 && { x: first % canvas.width, y: Math.floor(first / canvas.width), side };
  });
  const hero = await found.jsonValue();
  if (!hero) throw new Error("the player is not on the map");
  return hero;
}

/** The place on the page that is so many tiles from the middle of the player. */
export async function besideHero(page: Page, right: number, down: number) {
  const { x, y, side } = await heroPixels(page);
  const density = await page.evaluate(() => devicePixelRatio);
  const box = await page.locator("#map").boundingBox();
  return [
    (box?.x ?? 0) + (x + (right + 0.5) * side) / density,
    (box?.y ?? 0) + (y + (down + 0.5) * side) / density,
  ] as const;
}
