// Hit testing on a hex map. The constants are those of campaigns/maps/hex_geometry.py.
const INTERLOCK_SPACING = 30;
const SIDE_SPACING = 34;

export function getHexCentre({ column, row }, isPointy) {
  const shift = (isPointy ? row : column) % 2 === 0 ? SIDE_SPACING / 2 : 0;
  return isPointy
    ? { x: SIDE_SPACING * column + shift, y: INTERLOCK_SPACING * row }
    : { x: INTERLOCK_SPACING * column, y: SIDE_SPACING * row + shift };
}

export function findHex({ x, y }, isPointy) {
  const column = Math.round(x / (isPointy ? SIDE_SPACING : INTERLOCK_SPACING));
  const row = Math.round(y / (isPointy ? INTERLOCK_SPACING : SIDE_SPACING));
  const computeDistance = (hex) => {
    const centre = getHexCentre(hex, isPointy);
    return Math.hypot(centre.x - x, centre.y - y);
  };
  const candidates = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => ({ column: column + dx, row: row + dy })));
  return candidates.sort((first, second) => computeDistance(first) - computeDistance(second))[0];
}

export function getHexPath(hex, isPointy) {
  const { x, y } = getHexCentre(hex, isPointy);
  return isPointy ? `M${x} ${y - 20}l17 10v20l-17 10-17-10v-20z` : `M${x - 20} ${y}l10-17h20l10 17-10 17h-20z`;
}
