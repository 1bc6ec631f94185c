// What the reader's browser keeps about each kind of task: how it went last, and which variant came last.
Trainer.memory = (() => {
  const KEY = `exam-trainer:${Place.of(new URL("../..", document.currentScript.src))}`;
  let kinds = {};
  let isKept = true;

  /** Reads anew each time, since another tab may have written. */
  function load() {
    if (isKept) kinds = read(KEY);
    return kinds;
  }

  function read(key) {
    try {
      const stored = JSON.parse(localStorage.getItem(key));
      return stored?.constructor === Object ? stored : {};
    } catch {
      return {}; // blocked or garbled; the next write tells which
    }
  }

  function store(changed) {
    kinds = changed;
    try {
      if (Object.keys(kinds).length) localStorage.setItem(KEY, JSON.stringify(kinds));
      else localStorage.removeItem(KEY);
    } catch {
      isKept = false;
    }
  }

  /** Moves in what was filed under single revisions of a Moodle resource. Of each fact, the latest counts. */
  function adoptRevisions() {
    for (const key of Place.revisions(KEY, Object.keys(localStorage))) {
      const merged = { ...load() };
      for (const [name, facts] of Object.entries(read(key))) merged[name] = { ...facts, ...merged[name] };
      store(merged);
      if (isKept) localStorage.removeItem(key);
    }
  }

  try {
    adoptRevisions();
  } catch {
    // storage is blocked, so there is nothing to move
  }

  return {
    of: (name) => load()[name] ?? {},
    note: (name, facts) => store({ ...load(), [name]: { ...kinds[name], ...facts } }),
    forget: () => store({}),
    isKept: () => isKept,
  };
})();
