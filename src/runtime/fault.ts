/** Data that an op cannot work on, such as a singular matrix. The message is for users. */
export class KernelFault extends Error {}
