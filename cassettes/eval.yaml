interactions:
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Route
      the ticket to a team: Comet, Falcon, Granite, Maple, Otter or Willow."},{"role":"user","content":"I
      cannot find the cable for the router. Sorry to bother you.\n\nOn the last line
      of your reply, after \"Answer:\", give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"7bc08bbc-e093-45e9-9c10-3f0f059832f8","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616139,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":71,"total_tokens":75}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Route
      the ticket to a team: Comet, Falcon, Granite, Maple, Otter or Willow."},{"role":"user","content":"The
      laptop stopped working after the update. Please help.\n\nOn the last line of
      your reply, after \"Answer:\", give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"84e0b074-4477-4f91-b958-4371874c9e03","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616146,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":67,"total_tokens":71}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Route
      the ticket to a team: Comet, Falcon, Granite, Maple, Otter or Willow."},{"role":"user","content":"I
      need a replacement printer.\n\nOn the last line of your reply, after \"Answer:\",
      give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"d0654786-afdc-4a9b-a72d-63046a9b6ee5","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        \"Comet\"","role":"assistant"}}],"created":1798616152,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":7,"prompt_tokens":62,"total_tokens":69}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Route
      the ticket to a team: Comet, Falcon, Granite, Maple, Otter or Willow."},{"role":"user","content":"I
      need a replacement phone.\n\nOn the last line of your reply, after \"Answer:\",
      give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"0a50a658-c309-4b62-93da-91c9e4de4061","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        \"I have a replacement phone.\"","role":"assistant"}}],"created":1798616158,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":62,"total_tokens":72}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Route
      the ticket to a team: Comet, Falcon, Granite, Maple, Otter or Willow. Please
      give the process, not only the answer. Here are the guidelines to follow:\n-
      Choose Falcon for printer.\n- Choose Granite for router.\n- Choose Willow for
      camera.\n- Choose Maple for phone.\n- Choose Otter for laptop.\n- Choose Comet
      for projector."},{"role":"user","content":"I cannot find the cable for the router.
      Sorry to bother you.\n\nOn the last line of your reply, after \"Answer:\", give
      only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"62c89172-da12-4412-89a2-44ef6aa71543","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Granite","role":"assistant"}}],"created":1798616165,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":5,"prompt_tokens":132,"total_tokens":137}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Route
      the ticket to a team: Comet, Falcon, Granite, Maple, Otter or Willow. Please
      give the process, not only the answer. Here are the guidelines to follow:\n-
      Choose Falcon for printer.\n- Choose Granite for router.\n- Choose Willow for
      camera.\n- Choose Maple for phone.\n- Choose Otter for laptop.\n- Choose Comet
      for projector."},{"role":"user","content":"The laptop stopped working after
      the update. Please help.\n\nOn the last line of your reply, after \"Answer:\",
      give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"f4e966dd-1a30-45c9-93aa-8db26bb567eb","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616182,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":128,"total_tokens":132}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Route
      the ticket to a team: Comet, Falcon, Granite, Maple, Otter or Willow. Please
      give the process, not only the answer. Here are the guidelines to follow:\n-
      Choose Falcon for printer.\n- Choose Granite for router.\n- Choose Willow for
      camera.\n- Choose Maple for phone.\n- Choose Otter for laptop.\n- Choose Comet
      for projector."},{"role":"user","content":"I need a replacement printer.\n\nOn
      the last line of your reply, after \"Answer:\", give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"30b719a3-6c9d-40bf-907d-88d9d3aa4c7f","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616188,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":123,"total_tokens":127}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Route
      the ticket to a team: Comet, Falcon, Granite, Maple, Otter or Willow. Please
      give the process, not only the answer. Here are the guidelines to follow:\n-
      Choose Falcon for printer.\n- Choose Granite for router.\n- Choose Willow for
      camera.\n- Choose Maple for phone.\n- Choose Otter for laptop.\n- Choose Comet
      for projector."},{"role":"user","content":"I need a replacement phone.\n\nOn
      the last line of your reply, after \"Answer:\", give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"22a3ab43-b456-498f-83f0-31ad72207a1f","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Samsung Note 8","role":"assistant"}}],"created":1798616201,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":7,"prompt_tokens":123,"total_tokens":130}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
version: 1
