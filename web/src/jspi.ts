// JavaScript Promise Integration (JSPI) lets the browser suspend WebAssembly in the middle of a call.
// `src/runtime/browser.rs` says what that is for.

export const hasJspi: boolean = "Suspending" in globalThis.WebAssembly;

/**
 * What `engine.js` uses in place of the global of this name. It wraps one import in `Suspending` as it loads,
 * even for a viewer that will never call it. Without JSPI, the import is left as it is.
 */
export const WebAssembly: unknown = hasJspi
  ? globalThis.WebAssembly
  : Object.create(globalThis.WebAssembly, {
      Suspending: {
        value: function (wrapped: unknown): unknown {
          return wrapped;
        },
      },
    });
