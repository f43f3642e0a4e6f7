@import dev.rouse.agent.Agent
@import dev.rouse.dashboard.page.Links
@param String agent
@if(agent.equals(Agent.SYSTEM))
  <span>${agent}</span>
@else
  <a href="${Links.agent(agent)}">${agent}</a>
@endif
