// Runs oidc-provider on a free loopback port, beside an API that asks it about each token.
// It prints its origin, and ends when its stdin closes.

import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";

// It warns of each development default, which is what a test wants.
console.warn = () => {};
const { Provider } = createRequire(`${process.argv[2]}/`)("oidc-provider");

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;

const enabled = { enabled: true };
const provider = new Provider(origin, {
  features: {
    clientCredentials: enabled,
    deviceFlow: enabled,
    registration: enabled,
    revocation: enabled,
  },
  clients: [
    {
      client_id: "porter",
      application_type: "native",
      token_endpoint_auth_method: "none",
      grant_types: [
        "authorization_code",
        "refresh_token",
        "urn:ietf:params:oauth:grant-type:device_code",
      ],
      redirect_uris: ["http://127.0.0.1/callback"],
    },
    {
      client_id: "urn:porter:bot",
      client_secret: "a s+e/c:r%et",
      grant_types: ["client_credentials"],
      response_types: [],
      redirect_uris: [],
    },
  ],
});

provider.use(async (context, next) => {
  if (context.path !== "/api/me") return next();
  const value = context.get("authorization").replace("Bearer ", "");
  const token =
    (await provider.AccessToken.find(value)) ?? (await provider.ClientCredentials.find(value));
  context.status = token ? 200 : 401;
  context.body = { client: token?.clientId, user: token?.accountId };
});

server.on("request", provider.callback());
process.stdin.on("end", () => process.exit()).resume();
console.log(origin);
