// Every view and filter lives in the address, as `#/name/id?query`.

/** Leaves out what is blank, and repeats the name for a list. */
export function queryString(query) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null || value === "" ? [] : [[name, value]])),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export function listHref(name, query = {}) {
  return `#/${name}${queryString(query)}`;
}

export function itemHref(name, id) {
  return `#/${name}/${encodeURIComponent(id)}`;
}

/** What commands take as `--server`. */
export function serverAddress() {
  return location.origin + location.pathname.replace(/\/$/, "");
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function currentRoute() {
  const [, path, search = ""] = /^#?\/?([^?]*)(?:\?(.*))?$/.exec(location.hash);
  const [name, id] = path.split("/").map(decoded);
  const query = new URLSearchParams(search);
  const all = Object.fromEntries([...query.keys()].map((key) => [key, query.getAll(key)]));
  const changed = (changes) =>
    `#/${path}${queryString({ ...all, cursor: null, earlier: null, ...changes })}`;
  return {
    path,
    name,
    id,
    query,
    /** The values of these parameters, for the API. */
    pick: (...names) => Object.fromEntries(names.map((key) => [key, query.getAll(key)])),
    /** This address with other parameters, on its first page unless they say otherwise. */
    with: changed,
    /** Whether the address still has this view and these filters. */
    isCurrent: () => currentRoute().with({}) === changed({}),
  };
}
