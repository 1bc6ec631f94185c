// The name under which a site files what the student does. All courses on a host share the browser's storage, so
// the name holds the site's folder. Not a module, since the exam trainer also runs from file://.
globalThis.Place = (() => {
  // Moodle serves a resource under …/CONTEXT/mod_resource/content/REVISION/, and raises the revision at each save.
  const REVISION = /(?<=\/mod_(?:resource|folder|imscp|scorm)\/content\/)\d+\//;

  const lasting = (name) => name.replace(REVISION, "");
  const revision = (name) => Number.parseInt(name.match(REVISION), 10);

  return {
    /** The name of the site at this address, the same for all its revisions. */
    of: (address) => lasting(address.pathname),

    /** Those of `names` that are `name` with a revision in it, the latest first. */
    revisions: (name, names) =>
      names.filter((other) => other !== name && lasting(other) === name).sort((a, b) => revision(b) - revision(a)),
  };
})();
