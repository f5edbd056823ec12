// `scripts/web` puts the package's module beside ours, since a browser cannot import it by its name.
export * from "idb";
