// Writing to the clipboard. Safari allows that only in the handler of a key or a click, or in a timer which that has
// started within the last second. The app's text comes from a task of its own, and so is handed to such a timer.

const MILLISECONDS_OF_A_GESTURE = 1000;
const MILLISECONDS_BETWEEN_LOOKS = 50;

let timer: number | undefined;
let refusedWrite: (() => void) | undefined;

/** Call this from each event that may lead to copying. */
export function noteAGesture(): void {
  const end = performance.now() + MILLISECONDS_OF_A_GESTURE;
  const look = (): void => {
    refusedWrite?.();
    refusedWrite = undefined;
    timer = performance.now() < end ? setTimeout(look, MILLISECONDS_BETWEEN_LOOKS) : undefined;
  };
  clearTimeout(timer);
  look();
}

export async function writeToTheClipboard(text: string): Promise<void> {
  const write = async (): Promise<void> => navigator.clipboard.writeText(text);
  try {
    await write();
  } catch (refusal) {
    if (timer === undefined) throw refusal;
    await new Promise((resolve) => (refusedWrite = () => resolve(write())));
  }
}
