"""One file a page. A form is sent to its own page's address, which shows it again if it is refused."""
