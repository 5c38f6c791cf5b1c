interface WebviewApi {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
}

declare function acquireVsCodeApi(): WebviewApi;

export interface Host<Incoming, Outgoing> {
  send: (message: Outgoing) => void;
  listen: (listener: (message: Incoming) => void) => void;
  /** What `save` was last given, perhaps by an older release. It outlives hiding and reloading. */
  load: () => unknown;
  save: (state: unknown) => void;
}

/** The page's line to the extension. VS Code hands it out only once. */
export function connectToHost<Incoming, Outgoing>(): Host<Incoming, Outgoing> {
  const api = acquireVsCodeApi();
  // VS Code hands the saved state back after a reload, and the address in it says what this panel shows.
  const address: unknown = JSON.parse(decodeURIComponent(document.getElementById('root')?.dataset.address ?? 'null'));
  const save = (state: unknown) => api.setState({ ...(state as object | undefined), address });
  save(api.getState());
  return {
    send: (message) => api.postMessage(message),
    listen: (listener) => window.addEventListener('message', (event: MessageEvent<Incoming>) => listener(event.data)),
    load: () => api.getState(),
    save,
  };
}
