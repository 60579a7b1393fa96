"""The MCP server: a front end over the loop, the scan, the board and the lessons. Private."""
