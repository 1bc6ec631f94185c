"""The sheets in the browser: a JupyterLite that the site itself serves. Its page is in `static/browser`."""
