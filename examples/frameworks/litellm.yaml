# LiteLLM's proxy, with `bartizan serve` as its guardrail. See docs/guides/frameworks.md.
model_list:
  - model_name: gpt-4.1-mini
    litellm_params:
      model: openai/gpt-4.1-mini

guardrails:
  - guardrail_name: bartizan
    litellm_params:
      guardrail: generic_guardrail_api
      api_base: os.environ/BARTIZAN_URL
      api_key: os.environ/BARTIZAN_API_KEY
      mode: [pre_call, post_call]
      default_on: true
      # Without this, a streamed call reaches the agent before it is judged.
      streaming_buffer_until_moderated: true
      # Keeps the fields that LiteLLM's own types lack, in a message whose text is cut.
      forward_messages_as_sent: true
