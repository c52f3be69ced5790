"""The controls of the stepper, the playground and the lessons' sliders."""

WORDS = {
    "back": ("Back", "上一步"),
    "next": ("Next", "下一步"),
    "restart": ("New random start", "重新随机初始化"),
    "frame": ("frame", "帧"),
    "code": ("Formula and code", "公式与代码"),
    "arithmetic": ("The arithmetic of this step", "这一步的计算过程"),
    "point": ("point", "样本"),
    "data": ("data", "数据"),
    "data.own": ("your data", "你的数据"),
    "data.blobs": ("blobs", "球状簇"),
    "data.unequal": ("unequal sizes", "大小悬殊的簇"),
    "data.stretched": ("stretched", "细长的簇"),
    "data.rings": ("rings", "同心圆环"),
    "data.uniform": ("uniform", "均匀分布"),
    "data.old_faithful": ("Old Faithful (standardised)", "老忠实泉（已标准化）"),
    "center": ("center", "聚类中心"),
    "add": ("Add a center", "添加一个中心"),
    "clear": ("Clear", "清空"),
    "go.kmeans": ("Step k-means from here", "从这里运行 k 均值"),
    "go.gmm": ("Step EM from here", "从这里运行 EM"),
    "place": (
        "Click the picture to place a center ({placed} of {k} so far).",
        "点击图片放置聚类中心（已放置 {placed} 个，共 {k} 个）。",
    ),
    "drag": ("Drag a center. How low can you make J?", "拖动聚类中心，看看 J 能降到多低。"),
    "mean_of": ("mean of {name}", "{name} 的均值"),
    "sd_of": ("sd of {name}", "{name} 的标准差"),
    "correlation": ("correlation", "相关系数"),
    "gaussian.fit": (
        "Log-likelihood {L}. The best that one Gaussian can reach is {best}.",
        "对数似然为 {L}。单个高斯分布最高可达 {best}。",
    ),
    "bound.axis": ("mean of Gaussian {j}", "成分 {j} 的均值"),
    "bound.start": (
        "The mean starts at {mean}, where the log-likelihood is {L}.",
        "均值从 {mean} 出发，此处对数似然为 {L}。",
    ),
    "bound.e": (
        "The new bound lies under the log-likelihood and touches it at the current mean, {mean}. "
        "Both are {L} there.",
        "新的下界位于对数似然之下，并在当前均值 {mean} 处与它相切，两者都是 {L}。",
    ),
    "bound.m": (
        "The mean moved to the top of the bound, {mean}. The bound is {B} there, and the "
        "log-likelihood is {L}.",
        "均值移到下界的最高点 {mean}。此处下界为 {B}，对数似然为 {L}。",
    ),
}
