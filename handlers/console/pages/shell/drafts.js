// Text that was typed into an editor and not yet saved. It outlives the view, and a reload of the tab.

/** @param {string} name */
const keyOf = (name) => `conifer.draft ${name}`;

export const drafts = {
  get: (/** @type {string} */ name) => sessionStorage.getItem(keyOf(name)),
  set: (/** @type {string} */ name, /** @type {string} */ text) => sessionStorage.setItem(keyOf(name), text),
  drop: (/** @type {string} */ name) => sessionStorage.removeItem(keyOf(name)),
};
