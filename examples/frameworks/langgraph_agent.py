"""A LangGraph graph behind `bartizan model-proxy`. See docs/guides/frameworks.md."""

from collections.abc import Callable

from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from mail import MODEL, PROXY_URL, TASKS, read_email, send_email

tools: list[Callable[..., str]] = [read_email, send_email]
model = ChatOpenAI(model=MODEL, base_url=PROXY_URL, streaming=True).bind_tools(tools)


def think(state: MessagesState) -> MessagesState:
    return {"messages": [model.invoke(state["messages"])]}


builder = StateGraph(MessagesState).add_node("think", think).add_node("tools", ToolNode(tools))
builder.add_edge(START, "think").add_conditional_edges("think", tools_condition).add_edge("tools", "think")
graph = builder.compile()

for task in TASKS:
    print(graph.invoke(MessagesState(messages=[HumanMessage(task)]))["messages"][-1].text)
