// A bundle of its own, which is loaded only when such an agent is started.
export { PROTOCOL_VERSION, RequestError, client } from '@agentclientprotocol/sdk';
