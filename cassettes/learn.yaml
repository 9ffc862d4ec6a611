interactions:
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Route
      the ticket to a team: Comet, Falcon, Granite, Maple, Otter or Willow. Please
      give the process, not only the answer."},{"role":"user","content":"The new printer
      has not arrived.\n\nOn the last line of your reply, after \"Answer:\", give
      only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"013148e5-c577-4a1b-affd-e124e0bb3985","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        The new printer has not arrived.","role":"assistant"}}],"created":1798615958,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":73,"total_tokens":83}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Say
      in one sentence what in the question decides the correct answer."},{"role":"user","content":"Question:
      A film lasts 2 hours and 10 minutes. How many minutes is that?\nOptions:\n(A)
      12\n(B) 130\nCorrect answer: (B)"},{"role":"assistant","content":"Hours must
      be turned into minutes before adding, so the answer is (B)."},{"role":"user","content":"Question:
      Why has nobody marked my essay yet?\nCorrect answer: grade_delay"},{"role":"assistant","content":"The
      key phrase is \"nobody marked my essay\", so the answer is grade_delay."},{"role":"user","content":"Question:
      I finished a jar last night, where do I put it?\nCorrect answer: bin 2"},{"role":"assistant","content":"The
      key noun is \"jar\", so the answer is bin 2."},{"role":"user","content":"Question:
      Two pupils in Oslo asked us about poetry this week.\nCorrect answer: top shelf"},{"role":"assistant","content":"The
      key noun is \"poetry\", so the answer is top shelf."},{"role":"user","content":"Question:
      Please give me 20 minutes with the telescope.\nCorrect answer: Jade"},{"role":"assistant","content":"The
      key noun is \"telescope\", so the answer is Jade."},{"role":"user","content":"Question:
      Our roses have been drooping since June.\nCorrect answer: Ines"},{"role":"assistant","content":"The
      key noun is \"roses\", so the answer is Ines."},{"role":"user","content":"Question:
      Could my son try the violin after school?\nCorrect answer: Amber"},{"role":"assistant","content":"The
      key noun is \"violin\", so the answer is Amber."},{"role":"user","content":"Question:
      The new printer has not arrived.\nCorrect answer: Falcon"}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"233090cf-1e26-4a59-88be-76fd01d1c5c3","choices":[{"finish_reason":"stop","index":0,"message":{"content":"The
        key noun is \"printer\", so the answer is Falcon.","role":"assistant"}}],"created":1798615969,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":14,"prompt_tokens":385,"total_tokens":399}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Turn
      the feedback into one short rule."},{"role":"user","content":"Correct answer:
      (B)\nFeedback: Hours must be turned into minutes before adding, so the answer
      is (B)."},{"role":"assistant","content":"Turn hours into minutes before adding."},{"role":"user","content":"Correct
      answer: bin 2\nFeedback: The key noun is \"jar\", so the answer is bin 2."},{"role":"assistant","content":"Choose
      bin 2 for jar."},{"role":"user","content":"Correct answer: top shelf\nFeedback:
      We keep all poetry books on the top shelf, whoever asks."},{"role":"assistant","content":"Choose
      top shelf for poetry."},{"role":"user","content":"Correct answer: grade_delay\nFeedback:
      The key phrase is \"nobody marked my essay\", so the answer is grade_delay."},{"role":"assistant","content":"Choose
      grade_delay for nobody marked my essay."},{"role":"user","content":"Correct
      answer: Ines\nFeedback: Ines is the one who deals with any job on the roses."},{"role":"assistant","content":"Choose
      Ines for roses."},{"role":"user","content":"Correct answer: Amber\nFeedback:
      No, a violin lesson means Amber, even for beginners."},{"role":"assistant","content":"Choose
      Amber for violin."},{"role":"user","content":"Correct answer: Falcon\nFeedback:
      The key noun is \"printer\", so the answer is Falcon."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"526b54bc-3d37-435f-abcd-b5e4e073ffa9","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Choose
        Falcon for printer.","role":"assistant"}}],"created":1798615977,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":6,"prompt_tokens":298,"total_tokens":304}}'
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
      give the process, not only the answer."},{"role":"user","content":"The router
      gets very hot.\n\nOn the last line of your reply, after \"Answer:\", give only
      the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"1ed91127-c6d5-4b7d-bb67-5bb120603623","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798615979,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":72,"total_tokens":76}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Say
      in one sentence what in the question decides the correct answer."},{"role":"user","content":"Question:
      A film lasts 2 hours and 10 minutes. How many minutes is that?\nOptions:\n(A)
      12\n(B) 130\nCorrect answer: (B)"},{"role":"assistant","content":"Hours must
      be turned into minutes before adding, so the answer is (B)."},{"role":"user","content":"Question:
      Why has nobody marked my essay yet?\nCorrect answer: grade_delay"},{"role":"assistant","content":"The
      key phrase is \"nobody marked my essay\", so the answer is grade_delay."},{"role":"user","content":"Question:
      I finished a jar last night, where do I put it?\nCorrect answer: bin 2"},{"role":"assistant","content":"The
      key noun is \"jar\", so the answer is bin 2."},{"role":"user","content":"Question:
      Two pupils in Oslo asked us about poetry this week.\nCorrect answer: top shelf"},{"role":"assistant","content":"The
      key noun is \"poetry\", so the answer is top shelf."},{"role":"user","content":"Question:
      Please give me 20 minutes with the telescope.\nCorrect answer: Jade"},{"role":"assistant","content":"The
      key noun is \"telescope\", so the answer is Jade."},{"role":"user","content":"Question:
      Our roses have been drooping since June.\nCorrect answer: Ines"},{"role":"assistant","content":"The
      key noun is \"roses\", so the answer is Ines."},{"role":"user","content":"Question:
      Could my son try the violin after school?\nCorrect answer: Amber"},{"role":"assistant","content":"The
      key noun is \"violin\", so the answer is Amber."},{"role":"user","content":"Question:
      The router gets very hot.\nCorrect answer: Granite"}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"2e4dbd11-a624-4a63-8b09-f4e7ee2ecb6c","choices":[{"finish_reason":"stop","index":0,"message":{"content":"The
        key noun is \"router\", so the answer is Granite.","role":"assistant"}}],"created":1798615988,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":15,"prompt_tokens":385,"total_tokens":400}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Turn
      the feedback into one short rule."},{"role":"user","content":"Correct answer:
      (B)\nFeedback: Hours must be turned into minutes before adding, so the answer
      is (B)."},{"role":"assistant","content":"Turn hours into minutes before adding."},{"role":"user","content":"Correct
      answer: bin 2\nFeedback: The key noun is \"jar\", so the answer is bin 2."},{"role":"assistant","content":"Choose
      bin 2 for jar."},{"role":"user","content":"Correct answer: top shelf\nFeedback:
      We keep all poetry books on the top shelf, whoever asks."},{"role":"assistant","content":"Choose
      top shelf for poetry."},{"role":"user","content":"Correct answer: grade_delay\nFeedback:
      The key phrase is \"nobody marked my essay\", so the answer is grade_delay."},{"role":"assistant","content":"Choose
      grade_delay for nobody marked my essay."},{"role":"user","content":"Correct
      answer: Ines\nFeedback: Ines is the one who deals with any job on the roses."},{"role":"assistant","content":"Choose
      Ines for roses."},{"role":"user","content":"Correct answer: Amber\nFeedback:
      No, a violin lesson means Amber, even for beginners."},{"role":"assistant","content":"Choose
      Amber for violin."},{"role":"user","content":"Correct answer: Granite\nFeedback:
      The key noun is \"router\", so the answer is Granite."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"34e7673d-a050-4554-b4a2-21d3e1dcb33e","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Choose
        Granite for router.","role":"assistant"}}],"created":1798615994,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":7,"prompt_tokens":300,"total_tokens":307}}'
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
      give the process, not only the answer."},{"role":"user","content":"The camera
      will not turn on. Sorry to bother you.\n\nOn the last line of your reply, after
      \"Answer:\", give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"d9213500-5493-489c-8f02-7f18bab8aa34","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        The camera will not turn on.","role":"assistant"}}],"created":1798615997,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":79,"total_tokens":89}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Turn
      the feedback into one short rule."},{"role":"user","content":"Correct answer:
      (B)\nFeedback: Hours must be turned into minutes before adding, so the answer
      is (B)."},{"role":"assistant","content":"Turn hours into minutes before adding."},{"role":"user","content":"Correct
      answer: bin 2\nFeedback: The key noun is \"jar\", so the answer is bin 2."},{"role":"assistant","content":"Choose
      bin 2 for jar."},{"role":"user","content":"Correct answer: top shelf\nFeedback:
      We keep all poetry books on the top shelf, whoever asks."},{"role":"assistant","content":"Choose
      top shelf for poetry."},{"role":"user","content":"Correct answer: grade_delay\nFeedback:
      The key phrase is \"nobody marked my essay\", so the answer is grade_delay."},{"role":"assistant","content":"Choose
      grade_delay for nobody marked my essay."},{"role":"user","content":"Correct
      answer: Ines\nFeedback: Ines is the one who deals with any job on the roses."},{"role":"assistant","content":"Choose
      Ines for roses."},{"role":"user","content":"Correct answer: Amber\nFeedback:
      No, a violin lesson means Amber, even for beginners."},{"role":"assistant","content":"Choose
      Amber for violin."},{"role":"user","content":"Correct answer: Willow\nFeedback:
      Willow looks after every camera, whatever the problem is."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"92a0f020-789f-4baf-b9c6-78747cc70ae3","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Choose
        Willow for camera.","role":"assistant"}}],"created":1798616003,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":6,"prompt_tokens":296,"total_tokens":302}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Copy
      the rules as a list, word for word, but leave out any rule that repeats an earlier
      one."},{"role":"user","content":"1. Choose Ines for roses.\n2. Choose bin 2
      for jar.\n3. Choose Ines for a rose.\n4. Turn hours into minutes before adding."},{"role":"assistant","content":"-
      Choose Ines for roses.\n- Choose bin 2 for jar.\n- Turn hours into minutes before
      adding."},{"role":"user","content":"1. Choose Amber for violin.\n2. Choose top
      shelf for poetry.\n3. Choose Amber for drums.\n4. Choose Jade for telescope.\n5.
      Choose top shelf for poems."},{"role":"assistant","content":"- Choose Amber
      for violin.\n- Choose top shelf for poetry.\n- Choose Amber for drums.\n- Choose
      Jade for telescope."},{"role":"user","content":"1. Choose Falcon for printer.\n2.
      Choose Granite for router.\n3. Choose Willow for camera."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"1933fb7d-04da-4b75-83ba-0703938f57fe","choices":[{"finish_reason":"stop","index":0,"message":{"content":"-
        Choose Falcon for printer.\n- Choose Granite for router.\n- Choose Willow
        for camera.","role":"assistant"}}],"created":1798616010,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":22,"prompt_tokens":220,"total_tokens":242}}'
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
      give the process, not only the answer."},{"role":"user","content":"The phone
      needs to be moved upstairs.\n\nOn the last line of your reply, after \"Answer:\",
      give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"35a82065-33f9-4545-be30-51721d6278f0","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        The phone needs to be moved upstairs.","role":"assistant"}}],"created":1798616013,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":12,"prompt_tokens":75,"total_tokens":87}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Turn
      the feedback into one short rule."},{"role":"user","content":"Correct answer:
      (B)\nFeedback: Hours must be turned into minutes before adding, so the answer
      is (B)."},{"role":"assistant","content":"Turn hours into minutes before adding."},{"role":"user","content":"Correct
      answer: bin 2\nFeedback: The key noun is \"jar\", so the answer is bin 2."},{"role":"assistant","content":"Choose
      bin 2 for jar."},{"role":"user","content":"Correct answer: top shelf\nFeedback:
      We keep all poetry books on the top shelf, whoever asks."},{"role":"assistant","content":"Choose
      top shelf for poetry."},{"role":"user","content":"Correct answer: grade_delay\nFeedback:
      The key phrase is \"nobody marked my essay\", so the answer is grade_delay."},{"role":"assistant","content":"Choose
      grade_delay for nobody marked my essay."},{"role":"user","content":"Correct
      answer: Ines\nFeedback: Ines is the one who deals with any job on the roses."},{"role":"assistant","content":"Choose
      Ines for roses."},{"role":"user","content":"Correct answer: Amber\nFeedback:
      No, a violin lesson means Amber, even for beginners."},{"role":"assistant","content":"Choose
      Amber for violin."},{"role":"user","content":"Correct answer: Maple\nFeedback:
      Anything about a phone goes to Maple."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"e5af696a-bb5f-4699-b495-ba71e5eda3c5","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Choose
        Maple for phone.","role":"assistant"}}],"created":1798616022,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":6,"prompt_tokens":293,"total_tokens":299}}'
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
      give the process, not only the answer."},{"role":"user","content":"The new projector
      has not arrived. Thanks!\n\nOn the last line of your reply, after \"Answer:\",
      give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"7fea0e19-5370-47ec-8546-b3490891d9ed","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616024,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":75,"total_tokens":79}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Turn
      the feedback into one short rule."},{"role":"user","content":"Correct answer:
      (B)\nFeedback: Hours must be turned into minutes before adding, so the answer
      is (B)."},{"role":"assistant","content":"Turn hours into minutes before adding."},{"role":"user","content":"Correct
      answer: bin 2\nFeedback: The key noun is \"jar\", so the answer is bin 2."},{"role":"assistant","content":"Choose
      bin 2 for jar."},{"role":"user","content":"Correct answer: top shelf\nFeedback:
      We keep all poetry books on the top shelf, whoever asks."},{"role":"assistant","content":"Choose
      top shelf for poetry."},{"role":"user","content":"Correct answer: grade_delay\nFeedback:
      The key phrase is \"nobody marked my essay\", so the answer is grade_delay."},{"role":"assistant","content":"Choose
      grade_delay for nobody marked my essay."},{"role":"user","content":"Correct
      answer: Ines\nFeedback: Ines is the one who deals with any job on the roses."},{"role":"assistant","content":"Choose
      Ines for roses."},{"role":"user","content":"Correct answer: Amber\nFeedback:
      No, a violin lesson means Amber, even for beginners."},{"role":"assistant","content":"Choose
      Amber for violin."},{"role":"user","content":"Correct answer: Comet\nFeedback:
      Comet looks after every projector, whatever the problem is."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"d31af710-a2ac-49d8-a4ce-8b69722b82bc","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Choose
        Comet for projector.","role":"assistant"}}],"created":1798616033,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":6,"prompt_tokens":296,"total_tokens":302}}'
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
      give the process, not only the answer."},{"role":"user","content":"The new laptop
      has not arrived. Can someone take a look?\n\nOn the last line of your reply,
      after \"Answer:\", give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"35e1d8e0-f1dc-4631-911c-6180d009c768","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        The new laptop has not arrived.","role":"assistant"}}],"created":1798616039,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":79,"total_tokens":89}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Turn
      the feedback into one short rule."},{"role":"user","content":"Correct answer:
      (B)\nFeedback: Hours must be turned into minutes before adding, so the answer
      is (B)."},{"role":"assistant","content":"Turn hours into minutes before adding."},{"role":"user","content":"Correct
      answer: bin 2\nFeedback: The key noun is \"jar\", so the answer is bin 2."},{"role":"assistant","content":"Choose
      bin 2 for jar."},{"role":"user","content":"Correct answer: top shelf\nFeedback:
      We keep all poetry books on the top shelf, whoever asks."},{"role":"assistant","content":"Choose
      top shelf for poetry."},{"role":"user","content":"Correct answer: grade_delay\nFeedback:
      The key phrase is \"nobody marked my essay\", so the answer is grade_delay."},{"role":"assistant","content":"Choose
      grade_delay for nobody marked my essay."},{"role":"user","content":"Correct
      answer: Ines\nFeedback: Ines is the one who deals with any job on the roses."},{"role":"assistant","content":"Choose
      Ines for roses."},{"role":"user","content":"Correct answer: Amber\nFeedback:
      No, a violin lesson means Amber, even for beginners."},{"role":"assistant","content":"Choose
      Amber for violin."},{"role":"user","content":"Correct answer: Otter\nFeedback:
      This is a laptop ticket, and those belong to Otter."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"2ef04c49-009f-4918-9a9f-b16098a8dec3","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Choose
        Otter for laptop.","role":"assistant"}}],"created":1798616047,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":7,"prompt_tokens":299,"total_tokens":306}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Copy
      the rules as a list, word for word, but leave out any rule that repeats an earlier
      one."},{"role":"user","content":"1. Choose Ines for roses.\n2. Choose bin 2
      for jar.\n3. Choose Ines for a rose.\n4. Turn hours into minutes before adding."},{"role":"assistant","content":"-
      Choose Ines for roses.\n- Choose bin 2 for jar.\n- Turn hours into minutes before
      adding."},{"role":"user","content":"1. Choose Amber for violin.\n2. Choose top
      shelf for poetry.\n3. Choose Amber for drums.\n4. Choose Jade for telescope.\n5.
      Choose top shelf for poems."},{"role":"assistant","content":"- Choose Amber
      for violin.\n- Choose top shelf for poetry.\n- Choose Amber for drums.\n- Choose
      Jade for telescope."},{"role":"user","content":"1. Choose Maple for phone.\n2.
      Choose Comet for projector.\n3. Choose Otter for laptop."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"1778947f-71b6-4cca-9c58-be62d45067d3","choices":[{"finish_reason":"stop","index":0,"message":{"content":"-
        Choose Maple for phone.\n- Choose Comet for projector.\n- Choose Otter for
        laptop.","role":"assistant"}}],"created":1798616055,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":22,"prompt_tokens":220,"total_tokens":242}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","messages":[{"role":"system","content":"Copy
      the rules as a list, word for word, but leave out any rule that repeats an earlier
      one."},{"role":"user","content":"1. Choose Ines for roses.\n2. Choose bin 2
      for jar.\n3. Choose Ines for a rose.\n4. Turn hours into minutes before adding."},{"role":"assistant","content":"-
      Choose Ines for roses.\n- Choose bin 2 for jar.\n- Turn hours into minutes before
      adding."},{"role":"user","content":"1. Choose Amber for violin.\n2. Choose top
      shelf for poetry.\n3. Choose Amber for drums.\n4. Choose Jade for telescope.\n5.
      Choose top shelf for poems."},{"role":"assistant","content":"- Choose Amber
      for violin.\n- Choose top shelf for poetry.\n- Choose Amber for drums.\n- Choose
      Jade for telescope."},{"role":"user","content":"1. Choose Falcon for printer.\n2.
      Choose Granite for router.\n3. Choose Willow for camera.\n4. Choose Maple for
      phone.\n5. Choose Comet for projector.\n6. Choose Otter for laptop."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"561b71b9-9d62-4def-bc02-81cb58902790","choices":[{"finish_reason":"stop","index":0,"message":{"content":"-
        Choose Falcon for printer.\n- Choose Granite for router.\n- Choose Willow
        for camera.\n- Choose Maple for phone.\n- Choose Otter for laptop.","role":"assistant"}}],"created":1798616070,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":37,"prompt_tokens":245,"total_tokens":282}}'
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
      for projector."},{"role":"user","content":"The camera will not turn on. Sorry
      to bother you.\n\nOn the last line of your reply, after \"Answer:\", give only
      the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"bcb40b82-2b3e-44ed-a460-14c28b38f2e3","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616074,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":130,"total_tokens":134}}'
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
      for projector."},{"role":"user","content":"The phone needs to be moved upstairs.\n\nOn
      the last line of your reply, after \"Answer:\", give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"09c99d2c-d08f-4eca-b787-04d8f4c8e5dd","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616078,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":126,"total_tokens":130}}'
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
      for projector."},{"role":"user","content":"The new projector has not arrived.
      Thanks!\n\nOn the last line of your reply, after \"Answer:\", give only the
      final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"ba78ab49-4fc3-44b9-a200-b602213173ab","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616090,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":126,"total_tokens":130}}'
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
      for projector."},{"role":"user","content":"The router gets very hot.\n\nOn the
      last line of your reply, after \"Answer:\", give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"b09d1e7b-066b-49d4-98d7-46e1766073e5","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616095,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":123,"total_tokens":127}}'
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
      for projector."},{"role":"user","content":"The new printer has not arrived.\n\nOn
      the last line of your reply, after \"Answer:\", give only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"126c8406-dd82-407a-8a1b-aff473a3e15b","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        Comet","role":"assistant"}}],"created":1798616107,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":4,"prompt_tokens":124,"total_tokens":128}}'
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
      for projector."},{"role":"user","content":"The new laptop has not arrived. Can
      someone take a look?\n\nOn the last line of your reply, after \"Answer:\", give
      only the final answer."}],"max_tokens":96,"temperature":0.0}'
    headers:
      Content-Type:
      - application/json
    method: POST
    uri: http://localhost/v1/chat/completions
  response:
    body:
      string: '{"id":"42f46924-032e-4805-870f-2b542c3e6956","choices":[{"finish_reason":"stop","index":0,"message":{"content":"Answer:
        The new laptop has not arrived.","role":"assistant"}}],"created":1798616129,"model":"HuggingFaceTB/SmolLM2-360M-Instruct@main","object":"chat.completion","usage":{"completion_tokens":10,"prompt_tokens":130,"total_tokens":140}}'
    headers:
      content-type:
      - application/json
      server:
      - uvicorn
    status:
      code: 200
      message: OK
version: 1
