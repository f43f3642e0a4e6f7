/** Agents: how each is reached, its policy, its keys and its hold. */
@NullMarked
package dev.rouse.agent;

import org.jspecify.annotations.NullMarked;
