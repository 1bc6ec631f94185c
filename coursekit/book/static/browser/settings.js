// JupyterLite's configuration: one notebook, in German, with nothing that could make a file that is not kept.
import { address } from "./site.js";

const IN_MEMORY = ["memoryStorageDriver"];
const NOT_TO_INSTALL = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"];
const DISABLED = {
  "@jupyterlab/apputils-extension": ["palette"],
  "@jupyterlab/console-extension": [],
  "@jupyterlab/filebrowser-extension": [],
  "@jupyterlab/fileeditor-extension": [],
  "@jupyterlab/help-extension": [],
  "@jupyterlab/logconsole-extension": [],
  "@jupyterlab/lsp-extension": [],
  "@jupyterlab/metadataform-extension": [],
  "@jupyterlab/celltags-extension": [],
  "@jupyterlab/notebook-extension": [
    "cloned-outputs",
    "code-console",
    "export",
    "language-server",
    "log-output",
    "open-with-no-kernel",
    "tools",
    "update-raw-mimetype",
  ],
  "@jupyterlab/tooltip-extension": ["consoles", "files"],
  "@jupyter-notebook/application-extension": ["dirty", "pages", "tab-title", "title", "top", "tree-updater", "zen"],
  "@jupyter-notebook/console-extension": [],
  "@jupyter-notebook/help-extension": [],
  "@jupyter-notebook/notebook-extension": [
    "checkpoints",
    "close-tab",
    "edit-notebook-metadata",
    "kernel-logo",
    "kernel-status",
    "notebook-tools",
    "open-tree-tab",
    "tab-icon",
    "trusted",
  ],
  "@jupyterlite/application-extension": [
    "clear-browser-data",
    "download",
    "lsp-connection-manager",
    "opener",
    "service-worker-manager", // it needs https, and would hold files longer than the site does
    "share-file",
  ],
  "@jupyterlite/apputils-extension": ["kernel-status"],
  "@jupyterlite/notebook-application-extension": ["logo"],
};

const without = (...names) => names.map((name) => ({ name, disabled: true }));
const menu = (name, ...dropped) => ({
  id: `jp-mainmenu-${name}`,
  items: dropped.map((command) => ({ command, disabled: true })),
});

const SETTINGS = {
  "@jupyterlab/translation-extension:plugin": { locale: "de_DE" },
  "@jupyterlab/docmanager-extension:plugin": { autosave: false },
  "@jupyterlab/notebook-extension:tracker": {
    showEditorForReadOnlyMarkdown: false,
    windowingMode: "none",
    codeCellConfig: { lineWrap: true }, // on a tablet, a test's expected result would be out of sight
  },
  "@jupyterlab/notebook-extension:panel": {
    toolbar: [
      ...without("save", "cut", "copy", "paste", "restart", "kernelName", "executionProgress"),
      { name: "run", label: "Ausführen", rank: 1 },
      { name: "interrupt", label: "Anhalten", caption: "Eine Zelle anhalten, die nicht fertig wird", rank: 2 },
      { name: "restart-and-run", label: "Neu starten und alles ausführen", rank: 3 },
      { name: "insert", label: "Neue Zelle", rank: 4 },
    ],
  },
  "@jupyterlab/mainmenu-extension:plugin": {
    menus: [
      ...["file", "view", "tabs", "settings", "help"].map((name) => ({ id: `jp-mainmenu-${name}`, disabled: true })),
      menu(
        "kernel",
        "kernelmenu:reconnect-to-kernel",
        "kernelmenu:shutdown",
        "kernelmenu:shutdownAll",
        "kernelmenu:change",
      ),
    ],
  },
};

export function configuration(sheet) {
  const runtime = address(sheet.runtime);
  return {
    appName: sheet.title,
    baseUrl: new URL(address(".")).pathname,
    appUrl: "/notebooks",
    notebookPage: "notebooks",
    fullStaticUrl: `${runtime}build`,
    settingsUrl: `${runtime}build/schemas`,
    themesUrl: `${sheet.runtime}build/themes`,
    fullLabextensionsUrl: `${runtime}extensions`,
    federated_extensions: [sheet.kernel],
    defaultKernelName: "python",
    exposeAppInBrowser: true,
    enableMemoryStorage: true,
    contentsStorageDrivers: IN_MEMORY,
    settingsStorageDrivers: IN_MEMORY,
    workspacesStorageDrivers: IN_MEMORY,
    disabledExtensions: Object.entries(DISABLED).flatMap(([name, plugins]) =>
      plugins.length ? plugins.map((plugin) => `${name}:${plugin}`) : name,
    ),
    settingsOverrides: SETTINGS,
    litePluginSettings: {
      "@jupyterlite/pyodide-kernel-extension:kernel": {
        pyodideUrl: address("python.js"),
        disablePyPIFallback: true,
        loadPyodideOptions: { packages: NOT_TO_INSTALL },
      },
    },
  };
}
