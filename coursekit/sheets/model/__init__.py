"""How a sheet's model solution and known answers behave. It is the lecturer's code, and runs unconfined."""
