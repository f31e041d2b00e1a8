# A library to a folder. `engine` ties them together.
