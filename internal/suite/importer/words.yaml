# The names that files give to roles and columns, without letter case, spaces or punctuation.
roles:
  system: [system, developer]
  user: [user, human, customer, client, prompter]
  assistant: [assistant, gpt, chatgpt, bot, chatbot, ai, model, agent, bing, bard]
  tool: [tool, function, observation, functionresponse, toolresponse]
  function_call: [functioncall, toolcall]

# Where a table has several names of one list, the earliest in the list is used.
columns:
  id: [conversationid, convid, dialogueid, dialogid, chatid, threadid, sessionid, conversation, dialogue, chat, thread, session, taskid, caseid, ticketid, id]
  order: [turn, turnnumber, turnindex, turnno, turnid, order, sequence, seq, step]
  role: [role, speaker, from, sender, author]
  content: [content, message, text, value, utterance, body]
  system: [system, systemprompt, systemmessage]
  prompt: [prompt, userprompt, usermessage, userinput, question, query, instruction, user, human, customer, request, prompts, questions, q]
  # Beside a prompt this is the material that it is about; alone it is the prompt.
  input: [input]
  answer: [expectedanswer, expectedoutput, expectedresponse, referenceanswer, reference, expected, idealanswer, ideal, groundtruth,
    answer, assistant, assistantmessage, assistantresponse, response, completion, output, reply, target, gpt, bot, agent, answers, responses, a]
