const View = ({ items }) => <List title="x" onPick={pick(1)}>text {items.map(render)}</List>;
export default class extends Base {}
