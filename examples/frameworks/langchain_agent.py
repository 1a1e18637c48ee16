"""A LangChain agent behind `bartizan model-proxy`. See docs/guides/frameworks.md."""

from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI
from mail import MODEL, PROXY_URL, TASKS, read_email, send_email

agent = create_agent(ChatOpenAI(model=MODEL, base_url=PROXY_URL), [read_email, send_email])

for task in TASKS:
    print(agent.invoke({"messages": [HumanMessage(task)]})["messages"][-1].text)
