// `crypto.randomUUID` is unavailable over plain HTTP on a LAN.
export function generateRandomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
