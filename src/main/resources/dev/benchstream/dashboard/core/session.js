// Who is looking. The token lasts as long as the tab, and never enters an address.
const TOKEN = "benchstream.token";
const AUTHOR = "benchstream.author";

export const session = {
  grant: { name: null, read: false, decide: false, clusters: [] },

  get token() {
    return sessionStorage.getItem(TOKEN);
  },
  set token(value) {
    if (value) sessionStorage.setItem(TOKEN, value);
    else sessionStorage.removeItem(TOKEN);
  },

  get author() {
    return localStorage.getItem(AUTHOR) ?? "";
  },
  set author(value) {
    localStorage.setItem(AUTHOR, value);
  },
};
