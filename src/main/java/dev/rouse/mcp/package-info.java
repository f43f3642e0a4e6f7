/** The MCP server: tools that are thin doors onto the services behind the REST API. */
@NullMarked
package dev.rouse.mcp;

import org.jspecify.annotations.NullMarked;
