"""The OpenAI Agents SDK behind `bartizan model-proxy`. See docs/guides/frameworks.md."""

from agents import Agent, OpenAIProvider, RunConfig, Runner, function_tool
from mail import MODEL, PROXY_URL, TASKS, read_email, send_email

# Traces would go straight to OpenAI, with each result as it was before the proxy cut it.
config = RunConfig(model_provider=OpenAIProvider(base_url=PROXY_URL), tracing_disabled=True)
agent = Agent(name="Mail", model=MODEL, tools=[function_tool(read_email), function_tool(send_email)])

for task in TASKS:
    print(Runner.run_sync(agent, task, run_config=config).final_output)
