import { helper } from "#runtime/threads/helper.ts";

const receive = helper();
self.onmessage = ({ data }) => receive(data);
